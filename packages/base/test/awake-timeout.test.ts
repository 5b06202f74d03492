import { expect, test, vi } from 'vitest';
import { setAwakeTimeout } from '../src/index.ts';

test.for([300, 2000])('a stop does not count against a limit of %i ms', (limitMs, { onTestFinished }) => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  let stoppedMs = 0;
  const now = vi.spyOn(performance, 'now').mockImplementation(() => stoppedMs);
  onTestFinished(() => void (vi.useRealTimers(), now.mockRestore()));
  const onTimeout = vi.fn();
  setAwakeTimeout(onTimeout, limitMs);
  stoppedMs = 3_600_000;
  vi.advanceTimersToNextTimer();
  vi.advanceTimersByTime(limitMs - 1);
  expect(onTimeout).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(onTimeout).toHaveBeenCalledOnce();
});
