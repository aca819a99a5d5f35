// Gives the pages the API's types, which `make lint` generates from docs/openapi.json.
import type { components, paths } from '../../../../build/openapi.js';

type Method = 'get' | 'post' | 'put' | 'delete';
type Operation<M extends Method, P extends string> = NonNullable<paths[`/api${P}` & keyof paths][M]>;
type Json<T> = T extends { content: { 'application/json': infer Body } } ? Body : never;
type Part<O, Name extends string> = O extends { parameters: { [N in Name]?: infer Values } }
  ? [NonNullable<Values>] extends [never]
    ? unknown
    : NonNullable<Values>
  : unknown;
/** A number may be given as text, as it is in a page's address. */
type AsTyped<Values> = { [N in keyof Values]: Values[N] | (number extends Values[N] ? string : never) };

declare global {
  /** Api['Job'] is a schema of the API. */
  type Api = components['schemas'];

  /** The paths that take a method, without /api. */
  type Route<M extends Method> = {
    [P in keyof paths]: P extends `/api${infer Rest}` ? (undefined extends paths[P][M] ? never : Rest) : never;
  }[keyof paths];

  /** What fills a route's path, together with its query. */
  type Arguments<M extends Method, P extends string> = AsTyped<
    Part<Operation<M, P>, 'path'> & Part<Operation<M, P>, 'query'>
  >;

  type Sent<M extends Method, P extends string> =
    Operation<M, P> extends { requestBody?: infer Body } ? Json<Body> : never;

  type Answer<M extends Method, P extends string> =
    Operation<M, P> extends { responses: infer R } ? Json<R[keyof R]> : never;
}
