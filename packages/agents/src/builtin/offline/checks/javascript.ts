import jsTokens from 'js-tokens';
import { CONFLICT_MARKER } from './conflict-markers.ts';
import { findHits, type Hit } from './hit.ts';

const SOURCE_FILE = /\.(?:[cm]?[jt]s|[jt]sx)$/i;
/** In these, `<T>value` is a cast and not an element. */
const FILE_WITHOUT_JSX = /\.[cm]?ts$/i;
const CODE_TOKENS = new Set(['IdentifierName', 'PrivateIdentifier', 'Punctuator', 'NumericLiteral']);

const DEBUGGER = /\bdebugger(?<!(?:[$#]|\.\s{0,200})debugger)(?=[ \t]*(?:[;}]|$))/gm;
const ONLY = /(?<![\w$.])(?:describe|context|suite|it|test)(?:\s*\.\w+){0,3}\s*\.only(?=\s*[(.])/g;
/** Jasmine's spelling. It must take a title, since `fit` is a common name for other things. */
const FOCUSED_ALIAS = /(?<![\w$.])f(?:describe|it)\((?=\s*"+\s*,\s*(?:async|function|\([^()]{0,80}\)\s*=>))/g;

export function findDebugCode(path: string, text: string): Hit[] {
  if (!SOURCE_FILE.test(path) || !/debugger|\.only|fdescribe|fit\(/.test(text)) return [];
  const code = blankNonCode(text, !FILE_WITHOUT_JSX.test(path));
  return [
    ...findHits('focused-test', code, ONLY),
    ...findHits('focused-test', code, FOCUSED_ALIAS),
    ...findHits('debugger', code, DEBUGGER),
  ];
}

/** Turns comments into spaces and all other text into quotes, keeping every line where it was. */
function blankNonCode(source: string, jsx: boolean): string {
  // A conflict marker would be read as a JSX element that swallows the rest of the file.
  const tokens = jsTokens(source.replace(CONFLICT_MARKER, ''), { jsx });
  return Array.from(tokens, ({ type, value }) => {
    if (CODE_TOKENS.has(type) || value.trim() === '') return value;
    return value.replace(/[^\n]+/g, type.endsWith('Comment') ? ' ' : '"');
  }).join('');
}
