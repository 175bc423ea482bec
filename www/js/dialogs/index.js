// What a lab asks of the dialogs. They are one download, which is fetched when the first of them is needed.
export { showBring } from "./bring.js";
export { chooseAny, chooseMissing, showFiles, take } from "./intake.js";
export { chooseWorkload } from "./production.js";
export { showShare } from "./share.js";
