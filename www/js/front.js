// The front page's address is also where links to the playground may point, so it passes them on.
import { isLink } from "./link.js";

const passOn = () => isLink(location.hash) && location.replace(`playground.html${location.hash}`);
passOn();
addEventListener("hashchange", passOn);
