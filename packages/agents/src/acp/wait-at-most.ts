/** The value of `event`, or undefined if it fails or the time is up first. */
export async function waitAtMost<Value>(ms: number, event: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, ms, undefined)));
  const value = await Promise.race([event.catch(() => undefined), timeUp]);
  clearTimeout(timer);
  return value;
}
