import type { RunListing } from '@farero/runner';
import { cost, count, duration, tokens, when } from '../format.ts';

export function totalsOf(run: RunListing): Record<string, string> {
  return {
    Started: when(run.startedAt),
    Time: duration(run),
    Tasks: count(run.taskCount),
    Tokens: tokens(run.usage),
    Cost: cost(run.usage),
  };
}
