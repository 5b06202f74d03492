import { join } from 'node:path';
import { address } from '../filters.ts';
import { absolute, type UserFolders } from '../folders.ts';
import { readText } from '../settings.ts';
import { downloadCache, sourceCache, type ToolNeeds } from '../toolchains.ts';

/** Maven and Gradle. Their caches are named one by one, since `settings.xml` and `gradle.properties` hold logins. */
export function javaNeeds({ env, home }: UserFolders): ToolNeeds {
  const file = join(home, '.m2/settings.xml');
  const xml = (readText(file) ?? '').replace(/<!--.*?-->/gs, '');
  const [named] = elements(xml, 'localRepository');
  const repository = absolute(named, home);
  const mirrors = elements(xml, 'mirror').flatMap((mirror) => {
    const [id = '', mirrorOf = '', written = ''] = ['id', 'mirrorOf', 'url'].map(
      (name) => elements(mirror, name)[0],
    );
    const url = address(written);
    if (url === undefined || `${id}${mirrorOf}`.includes('<')) return [];
    return [`<mirror><id>${id}</id><mirrorOf>${mirrorOf}</mirrorOf><url>${url}</url></mirror>`];
  });
  const kept = [
    ...(repository === undefined ? [] : [`<localRepository>${repository}</localRepository>`]),
    ...(mirrors.length === 0 ? [] : ['<mirrors>', ...mirrors, '</mirrors>']),
  ];
  const gradle = absolute(env.GRADLE_USER_HOME) ?? join(home, '.gradle');
  return {
    caches: [
      sourceCache('maven', repository ?? join(home, '.m2/repository')),
      sourceCache('mavenwrapper', join(home, '.m2/wrapper')),
      // Gradle takes locks in these, so it cannot use a read-only view.
      downloadCache('gradle', join(gradle, 'caches')),
      downloadCache('gradlewrapper', join(gradle, 'wrapper')),
    ],
    settingsFiles: kept.length === 0 ? {} : { [file]: ['<settings>', ...kept, '</settings>\n'].join('\n') },
    stateFolders: [gradle],
  };
}

/** The contents of each element of a name, still escaped. */
function elements(xml: string, name: string): string[] {
  const found = xml.matchAll(new RegExp(`<${name}\\s*>(.*?)</${name}\\s*>`, 'gs'));
  return [...found].map(([, content = '']) => content.trim());
}
