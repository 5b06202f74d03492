const STEP_MS = 500;
/** A step that ends later than this means that the process was suspended: by Ctrl-Z, a frozen container, or a sleeping machine. */
const MAX_LATENESS_MS = 500;

/**
 * As `setTimeout`, but time in which this process is suspended does not count. Use it for a time limit on another
 * program, which is not to blame while nobody reads its output. Returns a function that cancels it.
 */
export function setAwakeTimeout(onTimeout: () => void, limitMs: number): () => void {
  let timer: NodeJS.Timeout;
  const wait = (leftMs: number): void => {
    const [stepMs, began] = [Math.min(leftMs, STEP_MS), performance.now()];
    timer = setTimeout(() => {
      const tookMs = performance.now() - began;
      const countedMs = tookMs > stepMs + MAX_LATENESS_MS ? 0 : Math.max(tookMs, stepMs);
      if (countedMs < leftMs) wait(leftMs - countedMs);
      else onTimeout();
    }, stepMs);
  };
  // A limit of 0 would expire during a suspension too.
  wait(Math.max(1, limitMs));
  return () => clearTimeout(timer);
}
