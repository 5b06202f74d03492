import type { DiffLine, FindingView } from '@farero/sdk';
import { memo, type CSSProperties, type ReactNode } from 'react';
import { Decoration, Diff, getChangeKey, Hunk, type ChangeData, type HunkData } from 'react-diff-view';

interface Props {
  hunks: DiffLine[][];
  renderFinding: (finding: FindingView) => ReactNode;
}

/** It is memoized because the page around it is redrawn every second. */
export const DiffLines = memo(({ hunks, renderFinding }: Props): ReactNode => {
  const lines = hunks.flat();
  const keyOf = (line: DiffLine): string => getChangeKey(changeOf(line));
  const widgets = lines.flatMap((line) =>
    line.findings ? [[keyOf(line), line.findings.map((finding) => renderFinding(finding))] as const] : [],
  );
  const marked = new Set(lines.filter(({ isMarked }) => isMarked).map(keyOf));
  const last = Math.max(...lines.flatMap(({ before = 0, after = 0 }) => [before, after]));
  return (
    <div style={{ '--digits': String(last).length } as CSSProperties}>
      <Diff
        viewType="unified"
        diffType="modify"
        hunks={hunks.map(hunkOf)}
        widgets={Object.fromEntries(widgets)}
        generateLineClassName={({ changes }) =>
          changes.some((change) => marked.has(getChangeKey(change))) ? 'marked' : ''
        }
      >
        {(all) =>
          all.flatMap((hunk, index) => [
            ...(index > 0 ? [<Decoration key={`gap ${index}`}>⋯</Decoration>] : []),
            <Hunk key={index} hunk={hunk} />,
          ])
        }
      </Diff>
    </div>
  );
});

function hunkOf(lines: DiffLine[]): HunkData {
  const [old, now] = [lines.flatMap(({ before }) => before ?? []), lines.flatMap(({ after }) => after ?? [])];
  return {
    content: '',
    oldStart: old[0] ?? 0,
    oldLines: old.length,
    newStart: now[0] ?? 0,
    newLines: now.length,
    changes: lines.map(changeOf),
  };
}

function changeOf({ text: content, before, after }: DiffLine): ChangeData {
  if (before === undefined) return { type: 'insert', isInsert: true, content, lineNumber: after ?? 0 };
  if (after === undefined) return { type: 'delete', isDelete: true, content, lineNumber: before };
  return { type: 'normal', isNormal: true, content, oldLineNumber: before, newLineNumber: after };
}
