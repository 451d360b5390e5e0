import { Copy, Download } from "lucide-react";
import { useState } from "react";
import { copyText } from "./clipboard";
import { showDialog } from "./Dialog";
import { showError } from "./toasts";
import { download } from "./transfer";

interface Props {
  label: string;
  help: string;
  text: string;
  fileName?: string;
}

function TextPanel({ label, help, text, fileName }: Props) {
  const [isCopied, setCopied] = useState(false);
  const copy = () => copyText(text).then(() => setCopied(true));
  return (
    <div className="stack">
      <p className="help">{help}</p>
      <textarea
        className="code"
        aria-label={label}
        readOnly
        rows={fileName ? 20 : 4}
        wrap={fileName ? "off" : "soft"}
        value={text}
      />
      <footer>
        {fileName && (
          <button type="button" onClick={() => download(fileName, new Blob([text]))}>
            <Download size={14} /> Download
          </button>
        )}
        <button type="button" className="primary" onClick={() => copy().catch(showError)}>
          <Copy size={14} /> {isCopied ? "Copied" : "Copy"}
        </button>
      </footer>
    </div>
  );
}

/** Shows text in a dialog, for the user to copy or download. */
export function showText(props: Props): void {
  showDialog({ title: props.label, size: props.fileName ? "wide" : undefined, body: <TextPanel {...props} /> });
}
