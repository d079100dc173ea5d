<?php

declare(strict_types=1);

namespace TokenWindowBridge;

/** The stand-in tokenizer of stand_ins.py. It also plays yethee/tiktoken's EncoderProvider. */
final class StandIn
{
    public static int $uses = 0;

    /** @return list<int> */
    public function encode(string $text): array
    {
        $request = json_encode(['encode' => $text], JSON_INVALID_UTF8_SUBSTITUTE);
        fwrite(STDOUT, "\n@tokenwindow $request\n");
        return json_decode(fgets(STDIN));
    }

    /** @param list<int> $ids */
    public function decode(array $ids): string
    {
        return implode(' ', $ids);
    }

    public function get(): self
    {
        self::$uses++;
        return $this;
    }

    public function getForModel(): self
    {
        return $this->get();
    }

    public function setVocabCache(): void
    {
    }
}
