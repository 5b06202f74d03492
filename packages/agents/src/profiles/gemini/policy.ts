import { stringify } from 'smol-toml';
import type { RelayedTool } from '../../conversation.ts';
import { ENGINE_TOOLS } from '../../engine-tools.ts';
import { OUTPUT_OPTION, READ_ONLY_GIT_COMMANDS, UNSAFE_SHELL_CHARS } from '../read-only-git.ts';

const FOR_ALL = [
  { toolName: ['invoke_agent', 'enter_plan_mode', 'exit_plan_mode', 'activate_skill'], decision: 'deny' },
];

// Gemini allows no lookahead, and matches against the command as a JSON string, up to its closing quote.
const plainArguments = `[^${UNSAFE_SHELL_CHARS.join('').replace('\\', '\\\\')}]*`;
const FOR_READERS = [
  { toolName: ['write_file', 'replace'], decision: 'deny' },
  { toolName: 'run_shell_command', commandRegex: `git [^"]*${OUTPUT_OPTION}`, decision: 'ask_user' },
  {
    toolName: 'run_shell_command',
    commandRegex: `git (${READ_ONLY_GIT_COMMANDS.join('|')})("| ${plainArguments}")`,
    decision: 'allow',
  },
];

/** Gemini's rules for tools, strongest first. A denied tool is not shown to the model. */
export function buildPolicy(readOnly: boolean, relayed: readonly RelayedTool[] = []): string {
  const served = [...Object.keys(ENGINE_TOOLS), ...relayed.map(({ name }) => name)];
  const rules = [
    { toolName: served.map((name) => `discovered_tool_${name}`), decision: 'allow' },
    ...FOR_ALL,
    ...(readOnly ? FOR_READERS : []),
  ];
  return stringify({ rule: rules.map((rule, index) => ({ ...rule, priority: 900 - index })) });
}
