/** Plans and clones hold absolute paths, so a release's files are made, and opened again, in this folder. */
export const RELEASE_FOLDER = '/tmp/farero-released';
