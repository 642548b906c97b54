import { expect, test } from 'vitest'
import { axisTop } from './scale'

test.each([
  [0, 2],
  [0.3, 2],
  [2, 2],
  [7, 8],
  [10, 20],
  [41, 60],
  [999, 1000],
])('an axis that holds %d ends at %d', (max, top) => {
  expect(axisTop(max)).toBe(top)
})
