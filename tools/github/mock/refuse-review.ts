// The rules by which GitHub refuses a new review. They are written apart from farero's own reading of a patch.

const MAX_BODY_LENGTH = 65_536;

export interface NewReview {
  body?: string;
  comments: {
    path: string;
    body: string;
    line: number;
    side?: string;
    start_line?: number;
    start_side?: string;
  }[];
}

/** Why GitHub would answer 422, given the files of the pull request at the review's commit. */
export function refuseReview(
  { body = '', comments }: NewReview,
  files: { filename: string; patch?: string }[],
): string[] {
  const tooLong = [body, ...comments.map((comment) => comment.body)].some(
    (text) => text.length > MAX_BODY_LENGTH,
  );
  if (tooLong) return [`Body is too long (maximum is ${MAX_BODY_LENGTH} characters)`];
  if (body === '') return ['Body is required'];
  return comments.flatMap(({ path, line, side = 'RIGHT', start_line, start_side = side }) => {
    const file = files.find(({ filename }) => filename === path);
    if (file === undefined) return ['Path could not be resolved'];
    const hunk = hunkOf(file.patch, side, line);
    if (hunk === undefined) return ['Line could not be resolved'];
    if (start_line === undefined) return [];
    if (start_line >= line) return ['Start line must precede the end line'];
    return hunkOf(file.patch, start_side, start_line) === hunk ? [] : ['Start line must be in the same hunk'];
  });
}

function hunkOf(patch = '', side: string, wanted: number): string | undefined {
  let [hunk, number] = ['', 0];
  for (const text of patch.split('\n')) {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (header) [hunk, number] = [text, Number(header[side === 'LEFT' ? 1 : 2])];
    else if ([' ', side === 'LEFT' ? '-' : '+'].includes(text.charAt(0)) && number++ === wanted) return hunk;
  }
  return undefined;
}
