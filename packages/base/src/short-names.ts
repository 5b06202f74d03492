/** Names a folder by as few of its last steps as tell it from the others. */
export function shortNames(folders: string[]): (folder: string) => string {
  const distinct = [...new Set(folders)];
  const names = new Map(
    distinct.map((folder) => {
      const steps = folder.split('/');
      const endings = steps.map((_, index) => steps.slice(-index - 1).join('/'));
      const isShared = (ending: string): boolean =>
        distinct.some((other) => other !== folder && other.endsWith(`/${ending}`));
      return [folder, endings.find((ending) => !isShared(ending))];
    }),
  );
  return (folder) => names.get(folder) ?? folder;
}
