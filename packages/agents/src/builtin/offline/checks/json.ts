import { parseTree, stripComments, type ParseError } from 'jsonc-parser';
import { tryParseJson } from '../../../try-parse-json.ts';
import { countBreaks, type Hit } from './hit.ts';

/** Files whose readers take comments and trailing commas. */
const LENIENT =
  /(?:^|\/)(?:[jt]sconfig[^/]*|\.?devcontainer|\.eslintrc|\.babelrc|deno|farero|turbo|\.vscode\/[^/]+)\.json$|\.jsonc$/;
/** Files that must be strict JSON, even if they have comments. */
const STRICT = /(?:^|\/)(?:package|package-lock|composer|plugin)\.json$/;

export function findJsonError(path: string, text: string): Hit[] {
  if (!/\.jsonc?$/i.test(path) || tryParseJson(text) !== undefined) return [];
  const lenient = LENIENT.test(path) || (!STRICT.test(path) && stripComments(text) !== text);
  const errors: ParseError[] = [];
  parseTree(text, errors, {
    disallowComments: !lenient,
    allowTrailingComma: lenient,
    allowEmptyContent: lenient,
  });
  return errors.slice(0, 1).map(({ offset }) => {
    // An error at the very end belongs to the last line that has something on it.
    const line = countBreaks(text.slice(0, Math.min(offset, text.trimEnd().length))) + 1;
    return { rule: 'broken-json', line, lastLine: line, text: '' };
  });
}
