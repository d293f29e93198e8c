"""Engines for the tests: a chat server, and tiny models of each architecture that learn a few sentences by heart."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PAIRS = {
    "The horses pull the coach.": "Die Pferde ziehen die Kutsche.",
    "We saw the coach.": "Wir sahen den Trainer.",
    "We saw the horses.": "Wir sahen die Pferde.",
    "We saw the bank.": "Wir sahen das Gestade.",
}


def completion(text):
    message = {"role": "assistant", "content": text}
    choices = [{"index": 0, "finish_reason": "stop", "message": message}]
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "only", "choices": choices}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers, None))
        self._send(200, {"object": "list", "data": [{"id": name, "object": "model"} for name in self.server.models]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers, body))
        self._send(*self.server.reply(body))

    def _send(self, status, body, headers=()):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (("Content-Type", "application/json"), ("Content-Length", len(data)), *headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.seen, self.models = f"http://127.0.0.1:{self.server_port}/v1", [], ["only"]

    def reply(self, body):
        return 200, completion(PAIRS.get(json.loads(body["messages"][-1]["content"])["sentence"], ""))

    @property
    def prompts(self):
        return [json.loads(body["messages"][-1]["content"]) for _, _, body in self.seen if body]

    def handle_error(self, *_):
        pass  # a client that has given up


@contextmanager
def chat_server():
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def _sentencepiece(folder):
    import sentencepiece

    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*PAIRS, *PAIRS.values()] * 5),
        model_prefix=str(folder / "pieces"),
        vocab_size=80,
        model_type="bpe",
        hard_vocab_limit=False,
        minloglevel=2,
    )
    model = sentencepiece.SentencePieceProcessor(model_file=str(folder / "pieces.model"))
    return str(folder / "pieces.model"), [(model.id_to_piece(n), model.get_score(n)) for n in range(len(model))]


# Narrower models are thrown off by 8-bit arithmetic on some processors.
_WIDTH = 128
_SIZES = {"d_model": _WIDTH, "encoder_layers": 1, "decoder_layers": 2, "encoder_ffn_dim": 64, "decoder_ffn_dim": 64}
_SIZES |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "dropout": 0, "attention_dropout": 0}
_SIZES |= {"encoder_layerdrop": 0, "decoder_layerdrop": 0, "scale_embedding": True}


def _numbered(folder, tokens):
    (folder / "numbers.json").write_text(json.dumps({token: n for n, token in enumerate(dict.fromkeys(tokens))}))
    return str(folder / "numbers.json")


def _marian(work, library, target_tokens=()):
    file, pieces = _sentencepiece(work)
    tokens = ["</s>", "<unk>", *target_tokens, *(piece for piece, _ in pieces if piece != "<s>"), "<pad>"]
    langs = (
        {"source_lang": "eng", "target_lang": "gmw"} if target_tokens else {"source_lang": "en", "target_lang": "de"}
    )
    tokenizer = library.MarianTokenizer(file, file, _numbered(work, tokens), **langs)
    pad = tokenizer.pad_token_id
    config = library.MarianConfig(
        vocab_size=pad + 1, pad_token_id=pad, decoder_start_token_id=pad, eos_token_id=0, **_SIZES
    )
    return tokenizer, library.MarianMTModel(config), "".join(f"{token} " for token in target_tokens[:1])


def _m2m(tokenizer, library):
    size = max([*tokenizer.get_vocab().values(), *getattr(tokenizer, "id_to_lang_token", ())]) + 1
    size += getattr(tokenizer, "num_madeup_words", 0)
    return tokenizer, library.M2M100ForConditionalGeneration(library.M2M100Config(vocab_size=size, **_SIZES)), ""


def _m2m100(work, library):
    file, pieces = _sentencepiece(work)
    numbers = _numbered(work, ["<s>", "<pad>", "</s>", "<unk>", *(piece for piece, _ in pieces)])
    tokens = [f"__{code}__" for code in library.models.m2m_100.tokenization_m2m_100.FAIRSEQ_LANGUAGE_CODES["m2m100"]]
    return _m2m(
        library.M2M100Tokenizer(numbers, file, src_lang="en", tgt_lang="de", extra_special_tokens=tokens), library
    )


def _nllb(work, library):
    letters = sorted(set("▁" + "".join([*PAIRS, *PAIRS.values()]).replace(" ", "")))
    vocabulary = {token: n for n, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", *letters])}
    return _m2m(library.NllbTokenizer(vocabulary, [], src_lang="eng_Latn", tgt_lang="deu_Latn"), library)


def _t5(work, library, lead="translate English to German: "):
    is_madlad = lead.startswith("<")
    words = sorted(
        {f"▁{word.strip('.')}" for text in (*PAIRS, *PAIRS.values(), lead) for word in text.split()} - {"▁<2de>"}
    )
    pieces = [(piece, -1.0) for piece in ("<pad>", "</s>", "<unk>", "▁", ".", *words, *["<2de>", "<2fr>"] * is_madlad)]
    tasks = None if is_madlad else {"translation_en_to_de": {"prefix": lead}}
    sizes = {"d_model": _WIDTH, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2, "dropout_rate": 0}
    config = library.T5Config(vocab_size=len(pieces), decoder_start_token_id=0, task_specific_params=tasks, **sizes)
    return library.T5Tokenizer(pieces, extra_ids=0), library.T5ForConditionalGeneration(config), lead


ARCHITECTURES = {
    "marian": _marian,
    "marian, many targets": lambda work, library: _marian(work, library, [">>deu<<", ">>nld<<"]),
    "m2m100": _m2m100,
    "nllb": _nllb,
    "t5": _t5,
    "madlad": lambda work, library: _t5(work, library, "<2de> "),
}


def tiny_model(folder, architecture):
    """Trained through Transformers' own tokenizer, so it translates only if Glossbase feeds it in the same way."""
    import torch
    import transformers

    torch.manual_seed(0)
    torch.set_num_threads(1)
    (folder / "work").mkdir()
    tokenizer, model, lead = ARCHITECTURES[architecture](folder / "work", transformers)
    batch = tokenizer(
        [lead + text for text in PAIRS], text_target=list(PAIRS.values()), padding=True, return_tensors="pt"
    )
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    optimiser = torch.optim.Adam(model.parameters(), 0.002)
    for _ in range(600):
        optimiser.zero_grad()
        (loss := model(**batch).loss).backward()
        optimiser.step()
        if architecture.startswith("marian"):  # its decoder starts from a zero vector
            model.get_input_embeddings().weight.data[tokenizer.pad_token_id] = 0
        if loss < 0.004:
            break
    model.save_pretrained(folder / "model")
    tokenizer.save_pretrained(folder / "model")
    return folder / "model"
