// A hosted console may run out of time while it counts a large hub. It keeps what it has counted, and goes on if asked.
import { hasStatus } from '../api.js';
import { toast } from '../widgets.js';

const mostTries = 10;

/** @type {<Answer>(request: () => Promise<Answer>) => Promise<Answer>} */
export async function untilCounted(request) {
  /** @type {HTMLElement | undefined} */
  let news;
  for (let tries = 1; ; tries++) {
    try {
      return await request();
    } catch (error) {
      if (!hasStatus(error, 504) || tries === mostTries) throw error;
    } finally {
      news?.remove();
    }
    news = toast('accent', 'Still counting the records…');
  }
}
