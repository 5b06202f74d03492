/** Things that arrive in their own time, for a test that takes them in its own order. */
export class Queue {
  items = [];
  #waiters = [];

  push(item) {
    const index = this.#waiters.findIndex(({ fits }) => fits(item));
    if (index === -1) this.items.push(item);
    else this.#waiters.splice(index, 1)[0].resolve(item);
  }

  async take(fits = () => true) {
    const index = this.items.findIndex(fits);
    if (index !== -1) return this.items.splice(index, 1)[0];
    return new Promise((resolve) => this.#waiters.push({ fits, resolve }));
  }
}
