import { figure } from '@farero/base';
import { costFigure, type RunListing } from '@farero/sdk';
import { duration, tokens, when } from '../format.ts';

export function totalsOf(run: RunListing): Record<string, string> {
  return {
    Started: when(run.startedAt),
    Time: duration(run),
    Tasks: figure(run.taskCount),
    Tokens: tokens(run.usage),
    Cost: costFigure(run.usage),
  };
}
