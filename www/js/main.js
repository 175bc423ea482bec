import { assetsBeside } from "./assets.js";
import { startSite } from "./site.js";

void startSite(assetsBeside(import.meta.url));
