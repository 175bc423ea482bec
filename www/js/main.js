import { assetsBeside } from "./assets.js";
import { startSite } from "./site.js";

const assets = assetsBeside(import.meta.url);
// A copy for figures has none of the site's other pages.
if (document.documentElement.hasAttribute("data-alone")) delete assets.source.home;
void startSite(assets);
