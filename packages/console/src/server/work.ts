// What came of a run: its changes and its findings.
import { hasCode } from '@farero/base';
import { closedFindings, MAX_DIFF_FILE, standingFindings, type Undone } from '@farero/sdk';
import * as z from 'zod';
import { procedure } from './procedure.ts';
import { withWarnings } from './warnings.ts';

const FILES_PER_PAGE = 20;
const FINDINGS_PER_PAGE = 50;

const [run, text] = [z.string(), z.string()];
const page = z.int().min(0);

export const workProcedures = {
  /** With no `page`, the one whose files have `finding`. */
  changes: procedure(
    { run, reading: text, page: page.optional(), filter: text, finding: text.optional() },
    async ({ runCache }, { run, reading, page, filter, finding = '' }) => {
      const { files, of, uncommitted, isFinal, unkept } = await runCache.diff(run, reading);
      const matching = files.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
      const ofFinding = matching.findIndex(({ findings }) => findings.includes(finding));
      const shown = pageOfList(
        matching,
        page ?? Math.floor(Math.max(0, ofFinding) / FILES_PER_PAGE),
        FILES_PER_PAGE,
      );
      const changes = files.filter(({ change }) => change !== 'unchanged' && change !== 'unknown');
      const [changed, sources] = [changes.length, new Set(changes.map(({ branch }) => branch)).size];
      return { reading, sources, of, uncommitted, isFinal, unkept, changed, ...shown, limits: MAX_DIFF_FILE };
    },
  ),
  fileDiff: procedure(
    { run, reading: text, file: text, page: page.optional(), finding: text.optional(), whole: z.boolean() },
    async ({ runCache }, { run, reading, file, ...request }) =>
      (await runCache.diff(run, reading)).read(file, request),
  ),
  workState: procedure({ run }, async ({ runCache, farero }, { run }) =>
    farero.runs.workState((await runCache.get(run)).view),
  ),
  apply: procedure({ run }, ({ farero }, { run }) => withWarnings(() => farero.runs.apply(run))),
  /** What an undo would do. It changes no file, unless one that was confirmed before has to be finished. */
  undoPlan: procedure({ run }, async ({ farero }, { run }) => {
    const asked: Undone[] = [];
    const refuse = (planned: Undone): Promise<boolean> => {
      asked.push(planned);
      return Promise.resolve(false);
    };
    return farero.runs.undo(run, { approve: refuse }).catch((error: unknown) => {
      if (asked[0] && hasCode(error, 'approval-needed')) return asked[0];
      throw error;
    });
  }),
  undo: procedure({ run }, ({ farero }, { run }) => farero.runs.undo(run)),

  findings: procedure({ run, page }, async ({ runCache }, { run, page }) => {
    const { findings } = (await runCache.get(run)).view;
    return pageOfList([...standingFindings(findings), ...closedFindings(findings)], page, FINDINGS_PER_PAGE);
  }),
  post: procedure({ run, pr: text.optional() }, ({ farero }, { run, pr }) =>
    withWarnings(() => farero.runs.post(run, { pr })),
  ),
};

/** The last page stands in for one past the end, since a list can shrink. */
function pageOfList<Item>(
  all: Item[],
  wanted: number,
  size: number,
): { items: Item[]; page: number; pages: number } {
  const pages = Math.max(1, Math.ceil(all.length / size));
  const page = Math.min(wanted, pages - 1);
  return { items: all.slice(page * size, (page + 1) * size), page, pages };
}
