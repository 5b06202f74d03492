import { messageOf } from '@farero/base';
import { parse, TomlError } from 'smol-toml';
import { define } from '../common-fields.ts';
import { reject, type AgentDefinition, type Read } from '../definition.ts';
import { Fields } from '../fields.ts';

const WRITING_MODES = new Set(['workspace-write', 'danger-full-access']);

/** A Codex custom agent, which is TOML. */
export function readCodexAgent(text: string, file: string): Read<AgentDefinition> {
  let fields: Fields;
  try {
    fields = new Fields(parse(text.replaceAll('\r\n', '\n')));
  } catch (error) {
    // The later lines of the parser's message quote the file.
    const [message = ''] = messageOf(error).split('\n');
    const line = error instanceof TomlError ? error.line : undefined;
    return reject(file, { line, message: `${message}.`, fix: 'Correct the TOML.' });
  }
  const instructions = fields.text('developer_instructions');
  if (instructions === undefined) {
    const fix = 'Add that key above any [table], with the text that the agent is told.';
    return reject(file, { message: 'The file has no developer_instructions.', fix });
  }
  const mayEdit = WRITING_MODES.has(fields.text('sandbox_mode') ?? '');
  return {
    ok: true,
    value: define(fields, { instructions, mayEdit, effortKeys: ['model_reasoning_effort'] }),
  };
}
