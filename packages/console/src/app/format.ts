// The page cannot import the engine's code, which needs Node. A test keeps its twins here in step.
import type { PlanRole, Usage } from '@farero/workflows';
import prettyMilliseconds from 'pretty-ms';

export interface Span {
  startedAt?: string;
  endedAt?: string;
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const when = (time: string): string => moment.format(new Date(time));
export const count = (amount: number): string => amount.toLocaleString('en-US');
export const plural = (amount: number, noun: string): string =>
  `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`;
export const shortRole = (selector: string): string => selector.slice(selector.indexOf('/') + 1);
export const shortDigest = (digest: string): string => digest.slice(0, 'sha256:'.length + 12);

export function elapsed(ms: number): string {
  return prettyMilliseconds(Math.max(0, ms), { unitCount: 2, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

/** What has not ended has a duration only while it runs. */
export function duration({ startedAt, endedAt, status }: Span & { status: string }): string {
  if (startedAt === undefined || (endedAt === undefined && status !== 'running')) return '–';
  return elapsed((endedAt === undefined ? Date.now() : Date.parse(endedAt)) - Date.parse(startedAt));
}

export function tokens({ inputTokens, outputTokens }: Usage): string {
  return (inputTokens ?? outputTokens) === null
    ? 'unknown'
    : compact.format((inputTokens ?? 0) + (outputTokens ?? 0));
}

export function cost({ cost, costSource }: Usage): string {
  if (cost === null) return 'unknown';
  const digits = cost > 0 && cost < 0.1 ? 4 : 2;
  const amount = Number(cost.toFixed(digits)).toLocaleString('en-US', { minimumFractionDigits: digits });
  return `$${amount}${costSource === 'estimated' ? ' (estimated)' : ''}`;
}

/** As it is typed. */
export function modelName(
  choice: Pick<PlanRole['models'][number], 'model' | 'effort' | 'fast'> & { provider?: string },
): string {
  const { provider, model, effort, fast } = choice;
  return [provider === undefined ? model : `${provider}/${model}`, effort, fast && 'fast']
    .filter(Boolean)
    .join(':');
}

export const LEVELS: Record<PlanRole['modelsFrom'], string> = {
  flag: 'the command line',
  project: 'the project file',
  user: 'your settings',
  package: 'the package',
  default: 'the default models',
};
