// eslint-disable-next-line farero/import-direction -- The root is the one package that is published.
import manifest from '../../../package.json' with { type: 'json' };

export const engineVersion: string = manifest.version;
