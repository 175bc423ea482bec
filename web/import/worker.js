// Parses SQL and reads files off the main thread.
import { answer } from "../../www/js/files/answer.js";

self.onmessage = ({ data }) => answer(data, (message) => self.postMessage(message));
