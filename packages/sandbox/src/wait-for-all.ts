/** As `Promise.all`, but it waits for the rest after a failure, since the caller then removes what they work on. */
export async function waitForAll<All extends unknown[] | []>(
  promises: All,
): Promise<{ [At in keyof All]: Awaited<All[At]> }> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
