import { elapsed } from '@farero/base';
import { totalTokens, type Plan, type RunListing, type Usage } from '@farero/sdk';
import type { TaskOutline } from '../server/outline.ts';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const when = (time: string): string => moment.format(new Date(time));

/** A run or task that has not ended shows a duration only while it is running. */
export function duration({ startedAt, endedAt, status }: RunListing | TaskOutline): string {
  if (startedAt === undefined || (endedAt === undefined && status !== 'running')) return '–';
  return elapsed((endedAt === undefined ? Date.now() : Date.parse(endedAt)) - Date.parse(startedAt));
}

export function tokens(usage: Usage): string {
  const total = totalTokens(usage);
  return total === null ? 'unknown' : compact.format(total);
}

export const LEVELS: Record<Plan['roles'][number]['modelsFrom'], string> = {
  flag: 'the command line',
  project: 'the project file',
  user: 'your settings',
  'agent-file': 'the agent file',
  package: 'the package',
  default: 'the default models',
  provider: "the provider's own default",
};
