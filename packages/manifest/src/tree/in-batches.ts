const OPEN_FILES = 32;

/** Maps over files a few at a time. When it throws, no call is still running. */
export async function inBatches<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += OPEN_FILES) {
    const batch = items.slice(start, start + OPEN_FILES).map(work);
    await Promise.allSettled(batch);
    results.push(...(await Promise.all(batch)));
  }
  return results;
}
