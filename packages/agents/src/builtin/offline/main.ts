import { OFFLINE_MODELS } from '../providers.ts';
import { modelSetting } from '../shared/config-options.ts';
import { serve } from '../shared/serve.ts';
import type { Turn } from '../shared/turn.ts';
import { findChange, NothingToReview } from './change.ts';
import { leadReview } from './lead.ts';
import { formatNotReviewed, formatReview, isIncomplete } from './report.ts';
import { review } from './review.ts';

void serve({
  name: 'offline',
  settings: () => ({ model: modelSetting(OFFLINE_MODELS.map(({ id }) => id)) }),
  async takeTurn(turn) {
    const text = await report(turn);
    // Only the root has this tool. A member's gaps reach the root in its report.
    if (isIncomplete(text) && (await turn.hasTool('submit_result')))
      await turn.callTool('submit_result', { outcome: 'failure' });
    await turn.say(text);
  },
});

async function report(turn: Turn): Promise<string> {
  const { model, cwd } = turn;
  try {
    const change = await findChange(cwd, process.env.FARERO_BASE);
    if (model !== 'reviewer' && model !== 'skeptic') return await leadReview(turn, change);
    return formatReview(change, await review(turn, change, model));
  } catch (error) {
    if (error instanceof NothingToReview) return formatNotReviewed(error.message);
    throw error;
  }
}
