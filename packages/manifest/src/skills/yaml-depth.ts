import { Lexer, Parser } from 'yaml';

const MAX_DEPTH = 64;

/** Throws for YAML that nests too deep. Building its value would overflow the stack, which can abort Node. */
export function checkYamlDepth(source: string): void {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH) throw new Error(`it nests over ${MAX_DEPTH} deep`);
  }
}
