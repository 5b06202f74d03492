import { define } from '../common-fields.ts';
import type { AgentDefinition } from '../definition.ts';
import type { Markdown } from '../markdown.ts';
import { editToolsIn, grantedEditTools, hasScopedEditTool } from '../tools.ts';

const EDIT_TOOLS = /^(edit|write|multiedit|notebookedit)$/;

/** A Claude Code subagent. */
export function readClaudeAgent({ fields, body }: Markdown): AgentDefinition {
  // No permission mode grants anything, but this one forbids editing.
  const onlyPlans = fields.peek('permissionMode') === 'plan';
  if (onlyPlans) fields.take('permissionMode');
  return define(fields, {
    instructions: body,
    mayEdit: !onlyPlans && leavesEditing(fields.peek('tools'), fields.peek('disallowedTools')),
    exceptsPaths: exceptsPaths(fields.peek('disallowedTools')),
    toolKeys: ['tools', 'disallowedTools'],
    effortKeys: ['effort'],
  });
}

/** Whether a list of disallowed tools keeps some paths from editing, as `Edit(migrations/**)` does. */
export function exceptsPaths(disallowed: unknown): boolean {
  return hasScopedEditTool(disallowed, EDIT_TOOLS);
}

/** Whether one list of Claude Code's tools grants editing, and another does not take it away. */
export function leavesEditing(allowed: unknown, disallowed: unknown): boolean {
  const denied = new Set(editToolsIn(disallowed, EDIT_TOOLS));
  // `Edit` stands for its variants too.
  return grantedEditTools(allowed, EDIT_TOOLS).some(
    (tool) => !denied.has(tool) && !(tool.endsWith('edit') && denied.has('edit')),
  );
}
