import path from 'node:path';
import type { RequestPermissionResponse } from '@agentclientprotocol/sdk/unstable';
import type { PermissionParams } from '../acp/schemas.ts';
import type { ConversationOptions } from '../conversation.ts';
import { isEngineTool } from './recognize-tool.ts';
import type { ToolCall } from './tool-call.ts';

export const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

export async function decidePermission(
  call: ToolCall & { id: string },
  offered: PermissionParams['options'],
  { cwd, relayed, onPermission }: Pick<ConversationOptions, 'cwd' | 'relayed' | 'onPermission'>,
): Promise<{ granted: boolean; response: RequestPermissionResponse }> {
  const find = (kind: string): string | undefined => offered.find((option) => option.kind === kind)?.optionId;
  const { name: tool, title, kind = 'other', input } = call;
  const paths = call.paths.map((file) => path.resolve(cwd, file));
  const request = { tool, title, kind, paths, input, ...(call.hasUnreadEntries && { mayLackPaths: true }) };

  // Never `allow_always`: the agent would stop asking, also about calls that would be refused.
  const allow = find('allow_once');
  const granted =
    allow !== undefined && (isEngineTool(call, relayed) || (await onPermission(request, call.id)));
  const optionId = granted ? allow : (find('reject_once') ?? find('reject_always'));
  return {
    granted,
    response: optionId === undefined ? CANCELLED : { outcome: { outcome: 'selected', optionId } },
  };
}
