// The types that all pages share.
export {};

declare global {
  /** What an element can hold. False, null and empty text are left out. */
  type Child = Node | string | number | false | null | undefined | Child[];

  type Handlers = {
    [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => unknown;
  };
  type Attributes = Handlers & {
    style?: Partial<CSSStyleDeclaration>;
    [name: string]: string | number | boolean | null | undefined | Partial<CSSStyleDeclaration> | Function;
  };

  /** ElementOf<'a.button'> is HTMLAnchorElement. */
  type ElementOf<Selector extends string> = Selector extends `${infer Tag}.${string}`
    ? ElementOf<Tag>
    : Selector extends keyof HTMLElementTagNameMap
      ? HTMLElementTagNameMap[Selector]
      : HTMLDivElement;

  /** The parameters of an address. Blank, zero and false ones are left out. */
  type Query = Record<string, string | number | boolean | null | undefined | string[]>;

  /** One showing of a page, at #/section/id?parameters. The signal is aborted when the page is left. */
  type Visit = { id: string; parameters: Record<string, string | undefined>; signal: AbortSignal };
  type Page = (visit: Visit) => Promise<Child> | Child;

  /** A table's column. */
  type Column<Row> = [title: Child, cell: (row: Row) => Child, className?: string];
}
