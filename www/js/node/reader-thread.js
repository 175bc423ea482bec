// Reads files in a thread of its own, which can be stopped.
import { parentPort } from "node:worker_threads";
import { answer } from "../files/answer.js";

parentPort?.on("message", (question) => answer(question, (message) => parentPort?.postMessage(message)));
