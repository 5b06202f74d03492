import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  parseTree,
  visit,
  type Edit,
  type Node,
} from 'jsonc-parser';

export interface SettingsEdit {
  /** Keys from the top of the file. Objects on the way are created as needed. */
  path: readonly [string, ...string[]];
  /** `undefined` removes the key. */
  value: unknown;
  /** Thrown if the key has a value already. */
  ifPresent?: Error;
}

/**
 * Applies one edit to a JSON object with comments, and touches no other byte.
 * jsonc-parser's own `modify` drops the comments around a removed key and moves those before an added one.
 */
export function editText(text: string, { path, value, ifPresent }: SettingsEdit): string {
  let node = parseTree(text, [], { allowTrailingComma: true });
  if (node === undefined) throw new Error('Only a JSON document can be edited.');
  let depth = 0;
  for (const key of path) {
    const child = findNodeAtLocation(node, [key]);
    if (child === undefined) break;
    node = child;
    depth++;
  }

  const [missing, ...below] = path.slice(depth);
  if (missing === undefined && ifPresent) throw ifPresent;
  if (value === undefined) {
    return missing === undefined && node.parent ? applyEdits(text, removal(text, node.parent)) : text;
  }
  if (missing !== undefined && node.type === 'object') {
    return applyEdits(text, insertion(text, node, missing, nest(below, value)));
  }
  const indent = indentAt(text, node.offset);
  const rendered = render(text, nest(path.slice(depth), value), indent);
  // The comments inside a list that is replaced go to the top of the new one.
  const comments = Array.isArray(value) && value.length > 0 ? commentsIn(text, node) : [];
  const lines = comments.map((comment) => eolOf(text) + indent + indentUnitOf(text) + comment);
  const content = rendered.slice(0, 1) + lines.join('') + rendered.slice(1);
  return applyEdits(text, [{ offset: node.offset, length: node.length, content }]);
}

function insertion(text: string, object: Node, key: string, value: unknown): Edit[] {
  const last = object.children?.at(-1);
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const separator = last !== undefined && !hasTrailingComma ? [insert(endOf(last), ',')] : [];
  const property = (json: string): string => `${JSON.stringify(key)}: ${json}${hasTrailingComma ? ',' : ''}`;

  // After any comments, so that each stays with the key it was written for.
  const brace = endOf(object) - 1;
  const end = text.slice(0, brace).trimEnd().length;
  const closesOnItsOwnLine = /[\r\n]/.test(text.slice(end, brace));
  if (last !== undefined && !closesOnItsOwnLine) {
    return [...separator, insert(end, ` ${property(JSON.stringify(value))}`)];
  }

  const outer = indentAt(text, object.offset);
  const startsItsLine = last !== undefined && lineStart(text, last.offset) > object.offset;
  const indent = startsItsLine ? indentAt(text, last.offset) : outer + indentUnitOf(text);
  const eol = eolOf(text);
  const line = eol + indent + property(render(text, value, indent));
  return [...separator, insert(end, closesOnItsOwnLine ? line : line + eol + outer)];
}

function removal(text: string, property: Node): Edit[] {
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));

  let start = property.offset;
  let end = comma === endOf(property) ? comma + 1 : endOf(property);
  const edits = comma === undefined || comma === end - 1 ? [] : [{ offset: comma, length: 1, content: '' }];
  const restOfLine = /^[ \t]*(\r\n?|\n)?/.exec(text.slice(end));
  const line = lineStart(text, start);
  if (restOfLine?.[1] !== undefined && text.slice(line, start).trim() === '') {
    start = line;
    end += restOfLine[0].length;
  } else {
    end += restOfLine?.[0].replace(/[\r\n]/g, '').length ?? 0;
  }
  return [...edits, { offset: start, length: end - start, content: '' }];
}

function commentsIn(text: string, node: Node): string[] {
  const source = text.slice(node.offset, endOf(node));
  const comments: string[] = [];
  visit(source, { onComment: (offset, length) => void comments.push(source.slice(offset, offset + length)) });
  return comments;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function nest(keys: readonly string[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => ({ [key]: inner }), value);
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, undefined, indentUnitOf(text)).replaceAll('\n', eolOf(text) + indent);
}

function insert(offset: number, content: string): Edit {
  return { offset, length: 0, content };
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function lineStart(text: string, offset: number): number {
  return Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';
}

function indentUnitOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function eolOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}
