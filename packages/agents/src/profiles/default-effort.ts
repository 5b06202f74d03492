import type { OfferedModel } from '@farero/roles';

/** Claude and opencode list `default` among their efforts, but a plan cannot tell which effort that is. */
export function withoutDefaultEffort(model: OfferedModel): OfferedModel {
  return { ...model, efforts: model.efforts?.filter((effort) => effort !== 'default') };
}
