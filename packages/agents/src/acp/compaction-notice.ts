import type { SessionUpdate } from './schemas.ts';

const NOTICE =
  /^IMPORTANT: This conversation .{1,300}\. A compressed context will be sent for future messages/;

/** Qwen Code announces a compaction in a piece of a message that only its words tell from the model's report. */
export function readCompactionNotice(update: SessionUpdate): SessionUpdate {
  const isNotice = update.sessionUpdate === 'agent_message_chunk' && NOTICE.test(update.content.text ?? '');
  return isNotice ? { sessionUpdate: 'compaction_update', status: 'completed' } : update;
}
