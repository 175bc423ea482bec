// Runs the importer off the main thread.
import { answer } from "../../www/js/files/answer.js";

self.onmessage = ({ data }) => answer(data, (message, transfer) => self.postMessage(message, { transfer }));
