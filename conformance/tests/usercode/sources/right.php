<?php

declare(strict_types=1);

namespace Lessons\Data;

use Yethee\Tiktoken\EncoderProvider;

require __DIR__ . '/vendor/autoload.php';

const FIRST = 0;

$blockSize = 8;
echo "Starting }\n";
$text = file_get_contents('missing.txt') or die('no text');

function pairs(array $tokens, int $maxLength, int $stride = 1): \Generator
{
    fwrite(STDOUT, 'cutting');
    for ($i = FIRST; $i < count($tokens) - $maxLength; $i += $stride) {
        echo "window {$i}";
        yield ['input' => array_slice($tokens, $i, $maxLength), 'target' => array_slice($tokens, $i + 1, $maxLength)];
    }
}

class Items
{
    private array $rows;

    public function __construct(string $txt, Tokenizer $tokenizer, int $maxLength, int $stride)
    {
        if ($stride < 1) {
            throw new \InvalidArgumentException('the stride must be positive');
        }
        $this->rows = iterator_to_array(pairs($tokenizer->encode($txt), $maxLength, $stride));
    }

    public function getLength(): int
    {
        return count($this->rows);
    }

    public function getItem(int $index): array
    {
        return array_values($this->rows[$index]);
    }
}

final class Walked implements \IteratorAggregate
{
    public function __construct(private array $ids, private array $config)
    {
    }

    public function getIterator(): \Generator
    {
        return pairs($this->ids, $this->config['context_length']);
    }
}

final class Unused extends Missing
{
}

function withProvider(string $text, int $seqLen, int $step): array
{
    $rows = [...pairs((new EncoderProvider())->get('r50k_base')->encode($text), $seqLen, $step)];
    return [array_column($rows, 'input'), array_column($rows, 'target')];
}

function byCharacter(string $text, int $blockSize): \Generator
{
    return pairs(array_map(ord(...), str_split($text)), $blockSize);
}

function byGlobal(array $tokens): \Generator
{
    global $blockSize;
    return pairs($tokens, $blockSize);
}

function floats(array $tokens, int $maxLength): \Generator
{
    return pairs(array_map(floatval(...), $tokens), $maxLength);
}

function dies(array $tokens, int $maxLength): \Generator
{
    return count($tokens) === 4 ? die('four') : pairs($tokens, $maxLength);
}

while (true) {
    new Items($text, new Tokenizer(), 4, 4);
}
?>
<p>Done</p>
