<?php

declare(strict_types=1);

// An adapter for a tokenizer in PHP. Put your own in place of ours.
require __DIR__ . '/../../../php_port/autoload.php';

$greeting = ['protocol' => 1, 'name' => 'mine', 'ops' => ['encode'], 'encodings' => ['gpt2']];
echo json_encode($greeting + ['special' => ['ordinary']]), "\n";

while (($line = fgets(STDIN)) !== false) {
    $request = json_decode($line, true);
    ['text' => $text, 'encoding' => $encoding, 'special' => $special] = $request['args'];
    try {
        $reply = ['result' => ['tokens' => (new TokenWindow\Tokenizer($encoding))->encode($text, $special)]];
    } catch (TokenWindow\Exception\TokenWindowException $error) {
        $reply = ['error' => ['code' => $error->errorCode(), 'message' => $error->getMessage()]];
    } catch (TypeError $error) {
        $reply = ['error' => ['code' => 'invalid_argument', 'message' => $error->getMessage()]];
    }
    echo json_encode(['id' => $request['id']] + $reply), "\n";
}
