import { codeOf } from '@farero/base';
import { removePackage, sweepRevisions, type Removal, type RemoveOptions } from '@farero/plugins';
import type { Engine } from '../engine.ts';

/** An operation that is done again must not be refused for what its first try removed. */
export async function removeOnce(engine: Engine, name: string, options: RemoveOptions): Promise<Removal> {
  const approve = async (removal: Removal): Promise<boolean> => {
    const isApproved = await options.approve(removal);
    if (isApproved) engine.operation?.atFirst('removal', removal);
    return isApproved;
  };
  try {
    return await removePackage(engine, name, { ...options, approve });
  } catch (error) {
    const isGone = ['unknown-package', 'not-pinned'].includes(codeOf(error) ?? '');
    const removal = isGone && engine.operation?.atFirst<Removal | null>('removal', null);
    if (!removal) throw error;
    await sweepRevisions(engine);
    return removal;
  }
}
