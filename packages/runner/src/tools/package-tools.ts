import {
  COMMAND_TOOLS,
  keyChecker,
  pluginGuide,
  readRunGuide,
  type Caller,
  type PackageToolContext,
  type ToolDefinition,
} from '@farero/plugins';
import { hasBrowser } from '@farero/providers';
import { describeAbsentTools } from '../prompts/absent-tools.ts';
import { mayDelegate } from './delegation-tools.ts';
import type { Call, Tool } from './tool.ts';

const hasCommands: Tool['offeredTo'] = (_plan, _role, { packages }) =>
  packages.some(({ pinned }) => Object.keys(pinned.package.commands).length > 0);

export const PACKAGE_TOOLS_OF_TASK = [
  forTask(pluginGuide, () => true),
  ...COMMAND_TOOLS.map((tool) => forTask(tool, hasCommands)),
];

function forTask(tool: ToolDefinition<PackageToolContext>, offeredTo: Tool['offeredTo']): Tool {
  return { ...tool, offeredTo, run: (call, input) => tool.run(toolContextOf(call), input) };
}

/** A task's package tools use the run's pinned revisions and configuration, and the task's own workspace. */
function toolContextOf({
  host: { engine, run, resources, masker },
  caller,
  signal,
}: Call): PackageToolContext {
  const { role, environment } = caller;
  const abilities: Caller = {
    delegation: mayDelegate(run.plan, role),
    browser: hasBrowser(role),
    readOnly: role.readOnly,
    hasKey: keyChecker(engine),
    lacksServer: (plugin, server) => {
      const planned = role.servers?.find(({ name }) => name === `${plugin}/${server}`);
      return planned === undefined ? 'The run was planned without it.' : planned.withheld;
    },
  };
  return {
    engine,
    caller: abilities,
    holder: { run: run.id, caller: caller.task },
    masker,
    commands: caller.commands,
    signal,
    async guide(request) {
      const guide = await readRunGuide(resources.packages, caller.skills, request, abilities);
      // With JSON's escapes, a name at the start of a line would be joined to the `n` of `\n`.
      const toolsNote = describeAbsentTools(JSON.stringify(guide).replace(/\\./g, ' '), role);
      return toolsNote === '' ? guide : { toolsNote, ...guide };
    },
    open: (plugin) => Promise.resolve(resources.packages.find(({ pinned }) => pinned.name === plugin)),
    environment: () => Promise.resolve(environment),
  };
}
