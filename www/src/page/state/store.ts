/** State that elements watch. */
export class Store {
  readonly #listeners = new Set<() => void>();

  /** Returns a function that stops the listening. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  protected changed(): void {
    this.#listeners.forEach((listener) => listener());
  }
}
