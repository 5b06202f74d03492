import path from 'node:path';
import type { Figure } from '../harness/figure.ts';
import { medianOf, sideBySide } from '../harness/sample.ts';
import { CLI, type Site } from '../harness/site.ts';
import { spreadSizes, writePackage } from '../write-package.ts';

const MB = 1_000_000;

/** Validating and installing a package of 3,000 files and 250 MB, against hashing and copying it. */
export async function measure(site: Site): Promise<Figure[]> {
  return [...(await measureTime(site)), ...(await measureMemory(site))];
}

async function measureTime(site: Site): Promise<Figure[]> {
  const source = site.folder('source');
  writePackage(source, spreadSizes(3000, 250 * MB));
  const { validate, install, tools } = await sideBySide(5, {
    validate: () => site.farero(site.folder('home'), ['plugins', 'validate', source]),
    install: () => site.farero(site.folder('home'), ['plugins', 'install', source, '--yes']),
    tools: () => {
      const copy = path.join(site.folder('copy'), 'package');
      const hashing = site.time('find', [source, '-type', 'f', '-exec', 'sha256sum', '{}', '+']);
      return { ...hashing, ms: hashing.ms + site.time('cp', ['-r', source, copy]).ms };
    },
  });
  const figure = (what: string, ours: number): Figure => ({
    what: `${what}, 3,000 files and 250 MB`,
    unit: 'ms',
    ours,
    against: { name: '`sha256sum` and `cp -r`', value: medianOf(tools, 'ms') },
    atMost: 2,
  });
  const [validating, installing] = [medianOf(validate, 'ms'), medianOf(install, 'ms')];
  return [
    figure('`plugins validate`', validating),
    figure('`plugins install`', installing),
    figure('Validate and install together', validating + installing),
  ];
}

async function measureMemory(site: Site): Promise<Figure[]> {
  const [small, large] = [site.folder('small'), site.folder('large')];
  writePackage(small, [MB]);
  writePackage(large, [200 * MB]);
  const compare = async (command: string, ...flags: string[]): Promise<Figure> => {
    const weigh = (source: string): { mb: number } =>
      site.weigh([CLI, 'plugins', command, source, ...flags], { env: { FARERO_HOME: site.folder('home') } });
    const samples = await sideBySide(3, { small: () => weigh(small), large: () => weigh(large) });
    return {
      what: `Peak memory of \`plugins ${command}\` with a 200 MB file`,
      unit: 'MB',
      ours: medianOf(samples.large, 'mb'),
      against: { name: 'a 1 MB file', value: medianOf(samples.small, 'mb') },
      atMost: 1.1,
    };
  };
  return [await compare('validate'), await compare('install', '--yes')];
}
