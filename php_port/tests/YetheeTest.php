<?php

declare(strict_types=1);

namespace TokenWindow\Tests;

use OutOfBoundsException;
use PHPUnit\Framework\TestCase;
use TokenWindow\Audit;
use TokenWindow\Contexts;
use TokenWindow\GPTDatasetV1;
use TokenWindow\Instructions;
use TokenWindow\Pack;
use TokenWindow\Tokenizer;

final class YetheeTest extends TestCase
{
    use Scratch;

    public function testItsEncoderGivesWhatOursDoesInEveryStage(): void
    {
        $results = function (object $tokenizer): array {
            $file = Pack::files([$this->file('a.txt', 'a 0<|endoftext|>😀')], "$this->folder/t.bin", $tokenizer);
            $audit = new Audit([[[15, 50256], [50256, 50257]]], [], $tokenizer);
            return [
                [$file->encoding, $file->width, $file->slice(0, \count($file))],
                Pack::documents(['<|endoftext|>'], "$this->folder/t.bin", $tokenizer, 'ordinary')->slice(0, 7),
                [$audit->problems, $audit->samples],
                Contexts::growing([[50256, 47249], [47249, 222]], $tokenizer),
                (new Instructions([['instruction' => 'a', 'output' => 'b']], $tokenizer))->batch([0]),
                (new GPTDatasetV1('a b<|endoftext|>c', $tokenizer, 3, 1))->getItem(0),
            ];
        };
        self::assertSame($results(new Tokenizer('r50k_base')), $results($theirs = self::encoder()));
        $split = fn () => Pack::documents(['a<|endoftext|>'], "$this->folder/t.bin", $theirs);
        $this->assertRefused('special_token', 'document 1', $split);
    }

    /** Like that of yethee/tiktoken-php, it knows no special tokens, and decodes to bare bytes. */
    private static function encoder(): object
    {
        $encoder = new class {
            public function getEncoding(): string
            {
                return 'r50k_base';
            }

            public function encode(string $text): array
            {
                return (new Tokenizer())->encode($text, 'ordinary');
            }

            public function decode(array $tokens): string
            {
                $isKnown = max($tokens) < 50256;
                return $isKnown ? (new Tokenizer())->decodeBytes($tokens) : throw new OutOfBoundsException();
            }
        };
        class_alias($encoder::class, 'Yethee\Tiktoken\Encoder');
        return $encoder;
    }
}
