import { ENGINE_TOOLS, MAX_TOOL_WAIT_MS } from '@farero/agents';
import { itemsWithin, MAX_RESULT_BYTES, roomBeside } from '@farero/base';
import type { TaskRow } from '@farero/store';
import { findTask } from '@farero/workflows';
import { describeChild, MAX_CHILDREN, REPORT_PAGE, type Delegation } from '../prompts/reports.ts';
import { mayDelegate } from './delegation-tools.ts';
import { callerOf, defineRunTool, submit, type Call } from './tool.ts';

/** With the open tasks' share, this leaves room in a result for all else that is said of one task. */
const MAX_REPORT_BYTES = MAX_RESULT_BYTES / 2;
const MAX_OPEN_BYTES = MAX_RESULT_BYTES / 4;

export const listDelegations = defineRunTool({
  ...ENGINE_TOOLS.list_delegations,
  offeredTo: mayDelegate,
  run: async (call, { wait, all, offset: from = 0 }) => {
    if (wait) await waitForNews(call);
    // A report counts as seen once listed, so none is listed for an agent that has hung up.
    call.signal.throwIfAborted();
    return all ? listAll(call, from) : listNews(call);
  },
});

async function waitForNews({ host, caller, signal }: Call): Promise<void> {
  const timeUp = new AbortController();
  const cancelTimer = host.clock.setTimer(() => timeUp.abort(), MAX_TOOL_WAIT_MS);
  const until = AbortSignal.any([signal, timeUp.signal]);
  const isQuiet = (): boolean => {
    const { state } = host.run;
    const mail = findTask(state, caller.task)?.mail;
    return (
      mail !== undefined &&
      mail.latest <= mail.listed &&
      state.tasks.some((task) => task.parent === caller.task)
    );
  };
  while (isQuiet() && !until.aborted) await host.blockTask(caller.task, until);
  cancelTimer();
}

async function listNews(call: Call): Promise<object> {
  const { run } = call.host;
  const ended = unlisted(call);
  const open = run.tasks.openChildren(call.caller.task);
  const stillOpen = describeWithin(call, open, MAX_OPEN_BYTES);
  const shown = describeWithin(call, ended, roomBeside(stillOpen));
  await markListed(call, ended[shown.length - 1]?.endedSeq);
  return {
    delegations: [...shown, ...stillOpen],
    open: open.length,
    more: ended.length > shown.length,
  };
}

async function listAll(call: Call, from: number): Promise<object> {
  const { run } = call.host;
  const children = run.tasks.children(call.caller.task, { offset: from, limit: MAX_CHILDREN + 1 });
  const page = describeWithin(call, children, roomBeside({}));
  // The cursor can pass only reports that are on this page, or it would skip one that was never shown.
  const news = unlisted(call);
  const missing = news.findIndex(({ id }) => !page.some((child) => child.task === id));
  await markListed(call, (missing === -1 ? news : news.slice(0, missing)).at(-1)?.endedSeq);
  const nextOffset = children.length > page.length ? from + page.length : undefined;
  return { delegations: page, nextOffset };
}

/** As many of the first children as fit in `maxBytes`. */
function describeWithin({ host: { run } }: Call, children: TaskRow[], maxBytes: number): Delegation[] {
  // One at a time, so that a report which is not shown is not read.
  function* described(): Generator<Delegation> {
    for (const child of children.slice(0, MAX_CHILDREN))
      yield describeChild(run, child, REPORT_PAGE, MAX_REPORT_BYTES);
  }
  return itemsWithin(described(), maxBytes);
}

/** A page of the ended children that have not been listed, and one more if there is one. */
function unlisted({ host: { run }, caller }: Call): TaskRow[] {
  const after = findTask(run.state, caller.task)?.mail.listed ?? 0;
  return run.tasks.firstEnded({ parent: caller.task, after }, MAX_CHILDREN + 1);
}

async function markListed(call: Call, through: number | undefined): Promise<void> {
  if (through !== undefined) await submit(call, { type: 'listed', ...callerOf(call), through });
}
