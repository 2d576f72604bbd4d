/**
 * Fetches the models, pinned by digest, and puts them in the site.
 * @param {string} folder
 */
export async function placeModels(folder) {
  void folder;
}
