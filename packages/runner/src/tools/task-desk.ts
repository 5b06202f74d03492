import {
  COMMAND_TOOLS,
  keyChecker,
  pluginGuide,
  readGuide,
  type Caller,
  type Definition,
  type Desk,
} from '@farero/plugins';
import { hasBrowser } from '@farero/providers';
import { mayDelegate } from './delegation-tools.ts';
import type { Call, Tool } from './tool.ts';

const hasCommands: Tool['offeredTo'] = (_plan, _role, { packages }) =>
  packages.some(({ pinned }) => Object.keys(pinned.package.commands).length > 0);

export const PACKAGE_TOOLS_OF_TASK = [
  forTask(pluginGuide, () => true),
  ...COMMAND_TOOLS.map((tool) => forTask(tool, hasCommands)),
];

function forTask(tool: Definition<Desk>, offeredTo: Tool['offeredTo']): Tool {
  return { ...tool, offeredTo, run: (call, input) => tool.run(deskOf(call), input) };
}

/** A task has the run's pinned revisions and configuration, and its own workspace. */
function deskOf({ host: { engine, run, kit, masker }, bearer, signal }: Call): Desk {
  const { role, site } = bearer;
  const caller: Caller = {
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
    caller,
    holder: { run: run.id, caller: bearer.task },
    masker,
    commands: bearer.commands,
    signal,
    guide: (request) => readGuide(kit.packages, request, caller),
    open: (plugin) => Promise.resolve(kit.packages.find(({ pinned }) => pinned.name === plugin)),
    site: () => Promise.resolve(site),
  };
}
