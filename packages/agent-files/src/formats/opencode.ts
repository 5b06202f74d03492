import { define } from '../common-fields.ts';
import type { AgentDefinition } from '../definition.ts';
import { isMap } from '../fields.ts';
import type { Markdown } from '../markdown.ts';
import { coversEveryPath, grantedEditTools } from '../tools.ts';

const EDIT_TOOLS = /^(edit|write|patch|multiedit|apply_patch)$/;

interface Rule {
  action: unknown;
  resource: unknown;
  effect: unknown;
}

/** An opencode agent. Its `tools` and then its permissions are rules, and the last that matches wins. */
export function readOpencodeAgent({ fields, body }: Markdown): AgentDefinition {
  const permissions = ['permission', 'permissions'].flatMap((key) => rulesIn(fields.peek(key)));
  let [mayEdit, exceptsPaths] = [false, false];
  for (const { action, resource, effect } of [...rulesOfTools(fields.peek('tools')), ...permissions]) {
    if (typeof resource !== 'string' || (action !== 'edit' && action !== '*')) continue;
    if (!coversEveryPath(resource)) {
      exceptsPaths ||= effect !== 'allow';
      continue;
    }
    exceptsPaths = false;
    // `ask` grants nothing, since nobody would be asked. Nor does a rule for every action, which does not name editing.
    mayEdit = effect === 'allow' && (mayEdit || action === 'edit');
  }
  return define(fields, {
    instructions: body,
    mayEdit,
    exceptsPaths,
    toolKeys: ['tools', 'permission', 'permissions'],
    effortKeys: ['variant', 'reasoningEffort'],
  });
}

/** All the tools that edit share the one action `edit`. */
function rulesOfTools(tools: unknown): Rule[] {
  const switches = isMap(tools) ? tools : { edit: grantedEditTools(tools, EDIT_TOOLS).length > 0 };
  return Object.entries(switches).map(([tool, isOn]) => ({
    action: EDIT_TOOLS.test(tool) ? 'edit' : tool,
    resource: '*',
    effect: isOn === true ? 'allow' : 'deny',
  }));
}

/** Version 2 lists rules. Version 1 maps an action to an effect or to effects by path, or gives one effect for all. */
function rulesIn(permissions: unknown): Partial<Rule>[] {
  if (permissions === undefined) return [];
  if (Array.isArray(permissions)) return permissions.filter(isMap);
  const entriesOf = (value: unknown): [string, unknown][] =>
    Object.entries(isMap(value) ? value : { '*': value });
  return entriesOf(permissions).flatMap(([action, effects]) =>
    entriesOf(effects).map(([resource, effect]) => ({ action, resource, effect })),
  );
}
