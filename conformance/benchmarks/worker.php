<?php

declare(strict_types=1);

// One measurement of the PHP port, in a process of its own: php worker.php TREE TASK FILE ENCODING

namespace TokenWindow;

[, $tree, $task, $path, $encoding] = $argv;

require "$tree/php_port/autoload.php";

$processorTime = static function (): float {
    $used = getrusage();
    return $used['ru_utime.tv_sec'] + $used['ru_stime.tv_sec']
        + ($used['ru_utime.tv_usec'] + $used['ru_stime.tv_usec']) / 1e6;
};
$seconds = static function (callable $work) use ($processorTime): float {
    $start = $processorTime();
    $work();
    return $processorTime() - $start;
};

$pack = static function (?string $field) use ($seconds, $path, $encoding): array {
    $tokenizer = new Tokenizer($encoding);
    $work = static fn (): TokenFile => Pack::files([$path], "$path.bin", $tokenizer, force: true, field: $field);
    return ['seconds' => $seconds($work)];
};

$tasks = [
    'pack' => static fn (): array => $pack(null),
    'pack_field' => static fn (): array => $pack('text'),
    'open' => static function () use ($seconds, $path): array {
        $open = static fn (): int => \count(new TokenFile($path));
        return ['seconds' => $seconds(static fn (): array => array_map($open, range(1, 1000)))];
    },
    'encode' => static function () use ($seconds, $path, $encoding): array {
        [$tokenizer, $text] = [new Tokenizer($encoding), Text::read($path)];
        return ['seconds' => $seconds(static fn (): array => $tokenizer->encode($text))];
    },
    'start' => static fn (): array => [
        'seconds' => $seconds(static fn (): array => (new Tokenizer($encoding))->encode('Ready')),
    ],
    'bare_regex' => static function () use ($seconds, $path): array {
        $text = file_get_contents($path);
        $pattern = "/'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+/u";
        return ['seconds' => $seconds(static fn (): int => Host::regex(preg_match_all($pattern, $text, $found)))];
    },
    'iterate' => static function () use ($path, $encoding): array {
        $tokens = (new Tokenizer($encoding))->encodeFile($path);
        return ['batches' => iterator_count(new Loader(new Windows($tokens, 256, 128), 8, shuffle: true, seed: 1))];
    },
    'dense' => static function () use ($path, $encoding): array {
        $tokenizer = new Tokenizer($encoding);
        $tokens = $tokenizer->encodeFile($path);
        $count = \count($tokens);
        memory_reset_peak_usage();
        iterator_count(new Windows($tokens, 256, 1));
        $peak = memory_get_peak_usage();
        unset($tokens); // what stays is the tokenizer's
        return ['beyond_two_bytes' => $peak - memory_get_usage() - 2 * $count];
    },
];
echo json_encode($tasks[$task]() + ['php_peak' => memory_get_peak_usage(true), 'php_used' => memory_get_peak_usage()]);
